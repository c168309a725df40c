! Bare `kernels`: allocatables with lower bound 0, array syntax and maxval.
!
! test: parallel 24 25
program jacobi_kernels
  implicit none
  integer, parameter :: dp = kind(1.0d0)
  real(dp), parameter :: tolerance = 1.0e-3_dp
  real(dp), allocatable :: a(:,:), anew(:,:)
  real(dp) :: change
  integer :: n, m, i, j, iter

  n = 48
  m = 32
  allocate(a(0:n+1,0:m+1), anew(0:n+1,0:m+1))
  a = 0.0_dp
  a(0,:) = 1.0_dp
  a(:,m+1) = [(real(i, dp) / (n + 1), i = 0, n + 1)]

  change = huge(change)
  iter = 0
  !$acc data copy(a) create(anew)
  do while (change > tolerance .and. iter < 1000)
    !$acc kernels
    do j = 1, m
      do i = 1, n
        anew(i,j) = 0.25_dp * (a(i-1,j) + a(i+1,j) + a(i,j-1) + a(i,j+1))
      end do
    end do
    change = maxval(abs(anew(1:n,1:m) - a(1:n,1:m)))
    a(1:n,1:m) = anew(1:n,1:m)
    !$acc end kernels
    iter = iter + 1
  end do
  !$acc end data

  print '(i0,1x,es9.3,1x,f0.3)', iter, change, sum(a)
  deallocate(a, anew)
end program jacobi_kernels
