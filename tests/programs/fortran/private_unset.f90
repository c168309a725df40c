! A private scalar that its loop never sets has the value from outside.
program private_unset
  implicit none
  integer :: a(8, 8), i, j, k, t
  real :: scale

  !$acc kernels
  !$acc loop independent
  do k = 1, 8
    !$acc loop independent private(j, k)
    do j = 1, 8
      a(j, k) = times(j, k)
    end do
  end do
  !$acc end kernels
  print '(i0)', sum(a)

  scale = 2.5
  do k = 1, 8
    !$acc parallel loop private(j, k, scale)
    do j = 1, 8
      !$acc loop seq private(j, k)
      do i = 1, 1
        a(j, k) = int(scale * k) + j
      end do
    end do
  end do
  print '(i0)', a(7, 6)

  !$acc parallel loop default(none) copy(a) private(t)
  do j = 1, 8
    call twice(j, t)
    a(j, 1) = t
  end do
  print '(i0)', a(8, 1)
contains
  integer function times(x, y)
    !$acc routine seq
    integer :: x, y
    times = x * y
  end function

  subroutine twice(x, y)
    !$acc routine seq
    integer :: x, y
    y = 2 * x
  end subroutine
end program
