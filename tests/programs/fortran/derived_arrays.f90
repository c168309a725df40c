! Array statements on derived types. Each computes its right side before it assigns.
! test: parallel 35 36 37 38 39
module vectors
  implicit none
  type vec
    real(8) :: x = 1, y(2) = 2
  end type
  interface operator(+)
    module procedure add
  end interface
contains
  elemental type(vec) function add(a, b)
    !$acc routine seq
    type(vec), intent(in) :: a, b
    add%x = a%x + 2 * b%x
    add%y = a%y(2:1:-1) + b%y
  end function
end module

program derived_arrays
  use vectors
  implicit none
  integer, parameter :: n = 500
  type(vec), allocatable :: a(:), b(:), grid(:, :)
  type(vec) :: c(n), one
  integer :: i, step
  allocate(a(n), b(0:n - 1), grid(n, 3))
  do i = 1, n
    a(i) = vec(i, [2 * i, 3 * i])
  end do
  one = vec(4, 5)
  do step = 1, 3
    !$acc kernels

    b = a
    a(2:) = a(:n - 1)
    c = a(n:1:-1) + b
    c = c(n:1:-1) + one
    grid = c(7)
    grid(:, 2) = (a + b) + c
    a(1:n:2) = vec(step, 0)
    !$acc end kernels
    print '(5f14.1)', sum(a%x * [(i, i = 1, n)]), b(3)%y(2), sum(c%y(1) * [(i, i = 1, n)]), sum(grid%x), grid(9, 2)%y(1)
  end do
end program
