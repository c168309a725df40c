! An assignment whose sides may overlap needs its temporary only where they do.
! test: parallel 25 26
program temporaries
  implicit none
  integer, parameter :: n = 400000
  type fields
    real(8), allocatable :: a(:), b(:)
  end type fields
  type(fields) :: x
  real(8), target :: line(0:n), other(n)
  real(8), pointer :: p(:), q(:)
  integer :: i, step

  x%a = [(mod(i, 5), i = 1, n)]
  x%b = [(mod(i, 3), i = 1, n)]
  line = [(mod(i, 7), i = 0, n)]
  other = 2
  p => line(1:n)
  !$acc enter data copyin(x, x%a, x%b)
  do step = 1, 6
    ! Apart at first, then the same, and then one element behind.
    q => other
    if (step > 2) q => line(merge(1, 0, step < 5):n - merge(0, 1, step < 5))
    !$acc kernels
    x%a = x%a + 2 * x%b
    p = q + p
    !$acc end kernels
  end do
  !$acc exit data copyout(x%a)
  print '(2f12.0)', sum(x%a), sum(line * [(mod(i, 4), i = 0, n)])
end program temporaries
