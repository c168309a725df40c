! A component without elements is present once its clause has named it.
program empty_component
  implicit none
  type cell
    real(8), allocatable :: x(:)
  end type
  type(cell), allocatable :: c(:)
  real(8) :: s(200)
  integer :: i
  allocate(c(200))
  do i = 1, 200
    allocate(c(i)%x(5))
    deallocate(c(i)%x)
  end do
  !$acc enter data copyin(c)
  do i = 1, 200
    allocate(c(i)%x(mod(i, 3)), source = 1d0)
    !$acc enter data copyin(c(i)%x)
  end do
  !$acc parallel loop present(c)
  do i = 1, 200
    s(i) = sum(c(i)%x) + 10 * size(c(i)%x) + merge(100, 0, allocated(c(i)%x))
  end do
  print '(f8.1)', sum(s)
end program
