! A reducing intrinsic on assumed-shape arrays, whose result the host needs after every step. Twin of dot.c.
module dot_kernel
  use bench
  implicit none
contains
  real(real64) function dot(a, b)
    real(real64), intent(in) :: a(:), b(:)
    !$acc kernels present(a, b)
    dot = sum(a * b)
    !$acc end kernels
  end function dot
end module dot_kernel

program dot_bench
  use dot_kernel
  implicit none
  integer, parameter :: steps = 20
  real(real64), allocatable :: a(:), b(:)
  integer :: i
  real(real64) :: ms(1-warm_up_batches:timed_batches), start, total
  integer :: n, batch, step

  n = size_argument(2**26)
  allocate(a(n), b(n))
  !$acc data create(a, b)
  !$acc parallel loop
  do i = 1, n
    a(i) = noise(i)
    b(i) = noise(i + 1)
  end do

  do batch = 1 - warm_up_batches, timed_batches
    start = now_ms()
    do step = 1, steps
      total = dot(a, b)
    end do
    ms(batch) = (now_ms() - start) / steps
  end do

  !$acc end data
  call report('dot', ms(1:), total)
end program dot_bench
