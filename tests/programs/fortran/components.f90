! Loops over allocatable and pointer components are parallel, with and without data clauses.
! test: parallel 23 26 29 30
! test(separate): warning 22: has no data clause
! test(separate): warning 0: holds pointers
module fields
  implicit none
  type cell
    real, pointer :: v(:)
  end type
  type grid
    integer :: nx, ny
    real, allocatable :: x(:), y(:), c(:, :)
  end type
  type model
    character(len=3) :: name
    type(grid) :: g
  end type
contains
  subroutine fill(a)
    type(grid), intent(inout) :: a
    integer :: i, j
    !$acc kernels
    do i = 1, a%nx
      a%x(i) = i
    end do
    do j = 1, a%ny
      a%y(j) = 2*j
    end do
    do j = 1, a%ny
      do i = 1, a%nx
        a%c(i, j) = a%x(i) + a%y(j)
      end do
    end do
    !$acc end kernels
  end subroutine
end module

program components
  use fields
  implicit none
  type(model) :: m
  type(cell) :: cells(4), one
  integer :: i, k
  m%g%nx = 1000
  m%g%ny = 500
  allocate (m%g%x(1000), m%g%y(500), m%g%c(1000, 500))
  call fill(m%g)
  print '(i0)', sum(int(m%g%c, 8))

  m%g%c = 0
  !$acc enter data copyin(m) create(m%g%x, m%g%y, m%g%c)
  call fill(m%g)
  !$acc kernels
  m%g%c = 2*m%g%c
  !$acc end kernels
  !$acc exit data copyout(m%g%c) delete(m%g%x, m%g%y, m)
  print '(i0)', sum(int(m%g%c, 8))

  do k = 1, 4
    allocate (cells(k)%v(1000*k))
  end do
  !$acc parallel loop private(one)
  do k = 1, 4
    one = cells(k)
    !$acc loop
    do i = 1, size(one%v)
      one%v(i) = k
    end do
  end do
  print '(4(i0,:,1x))', (int(sum(cells(k)%v)), k=1, 4)
end program
