! Arrays without clauses stay on the device, and flang's library still sees and changes the right values.
program resident
  implicit none
  integer, parameter :: n = 20000
  type field
    real(8), allocatable :: v(:)
  end type field
  real(8), allocatable :: a(:), b(:)
  real(8), pointer :: p(:)
  type(field) :: f, g
  character(len=40) :: text
  integer :: status, step

  allocate(a(n), p(n), stat=status)
  allocate(f%v(n))
  a = 0; p = 0; f%v = 0
  do step = 1, 3
    call add_one(a)
    call add_one(p)
    call add_one(f%v)
    write(text, '(3f4.0)') a(1:n:n/3+1)
    print '(a,2f9.0)', trim(text), sum(pack(p, p > 0)), maxval(cshift(a, 1))
    call add_one(f%v)
    g = f
    print '(f4.0)', g%v(n/2)
    text = '10 20'
    read(text, *) a(n/2:n/2+1)
    call add_one(a)
    b = a
    call move_alloc(b, a)
    call add_one(a)
    print '(f8.0)', sum(a)
  end do
  call add_one(a)
  a = [a, a]
  call add_one(a)
  print '(f8.0)', sum(a)
  deallocate(a, p, stat=status)
  allocate(p(n), source=3.0d0)
  call add_one(p)
  print '(f8.0)', sum(p)
contains
  subroutine add_one(x)
    real(8), intent(inout) :: x(:)
    !$acc kernels
    x = x + 1
    !$acc end kernels
  end subroutine add_one
end program resident
