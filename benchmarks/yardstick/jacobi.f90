! Bare `kernels`: allocatables, sizes known only at run time, an undeclared reduction. Twin of jacobi.c.
module relaxation
  use bench, only: real64
  implicit none
contains
  subroutine relax(a, next, change)
    real(real64), intent(inout) :: a(:,:), next(:,:)
    real(real64), intent(out) :: change
    integer :: n, i, j
    n = size(a, 1)
    change = 0
    !$acc kernels present(a, next)
    do j = 2, n - 1
      do i = 2, n - 1
        next(i,j) = 0.25_real64 * (a(i+1,j) + a(i-1,j) + a(i,j-1) + a(i,j+1))
        change = max(change, abs(next(i,j) - a(i,j)))
      end do
    end do
    a(2:n-1,2:n-1) = next(2:n-1,2:n-1)
    !$acc end kernels
  end subroutine relax
end module relaxation

program jacobi
  use bench
  use relaxation
  implicit none
  integer, parameter :: steps = 20
  real(real64), allocatable :: a(:,:), next(:,:)
  real(real64) :: ms(1-warm_up_batches:timed_batches), start, change, total
  integer :: n, i, j, batch, step

  n = size_argument(4096)
  allocate(a(n,n), next(n,n))
  !$acc data create(a, next)
  !$acc parallel loop collapse(2)
  do j = 1, n
    do i = 1, n
      a(i,j) = noise(i + n * (j - 1))
    end do
  end do

  do batch = 1 - warm_up_batches, timed_batches
    start = now_ms()
    do step = 1, steps
      call relax(a, next, change)
    end do
    ms(batch) = (now_ms() - start) / steps
  end do

  total = 0
  !$acc parallel loop collapse(2) reduction(+:total)
  do j = 1, n
    do i = 1, n
      total = total + a(i,j) * (1 + mod(i - 1 + n * (j - 1), 7))
    end do
  end do
  !$acc end data
  call report('jacobi', ms(1:), total * change)
end program jacobi
