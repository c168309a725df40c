! The textbook triple loop on arrays of explicit shape. Twin of matmul.c.
module matmul_kernel
  use bench
  implicit none
contains
  subroutine multiply(r, a, b, n)
    integer, intent(in) :: n
    real :: r(n,n), a(n,n), b(n,n), inner
    integer :: i, j, k
    !$acc parallel loop collapse(2) present(r, a, b)
    do j = 1, n
      do i = 1, n
        inner = 0
        !$acc loop reduction(+:inner)
        do k = 1, n
          inner = inner + a(k,i) * b(j,k)
        end do
        r(j,i) = inner
      end do
    end do
  end subroutine multiply
end module matmul_kernel

program matmul_bench
  use matmul_kernel
  implicit none
  integer, parameter :: steps = 10
  real, allocatable :: a(:), b(:), r(:)
  integer :: i
  real(real64) :: ms(1-warm_up_batches:timed_batches), start, total
  integer :: n, batch, step

  n = size_argument(2048)
  allocate(a(n*n), b(n*n), r(n*n))
  !$acc data create(a, b, r)
  !$acc parallel loop
  do i = 1, n * n
    a(i) = noise(i)
    b(i) = noise(i + 1)
  end do

  do batch = 1 - warm_up_batches, timed_batches
    start = now_ms()
    do step = 1, steps
      call multiply(r, a, b, n)
    end do
    ms(batch) = (now_ms() - start) / steps
  end do

  total = 0
  !$acc parallel loop reduction(+:total)
  do i = 1, n * n
    total = total + real(r(i), real64) * (1 + mod(i - 1, 7))
  end do
  !$acc end data
  call report('matmul', ms(1:), total)
end program matmul_bench
