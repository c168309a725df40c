! Sections without elements, an array that has been freed, and an absent dummy.
! test: devices separate
module nothing
  implicit none
  integer, allocatable :: g(:)
  !$acc declare create(g)
contains
  integer function first_of_g()
    !$acc routine seq
    first_of_g = -1
    if (allocated(g)) first_of_g = g(lbound(g, 1)) + 100 * size(g)
  end function

  integer function first_of(y)
    !$acc routine seq
    integer, optional :: y(:)
    first_of = 7
    if (present(y)) first_of = y(1)
  end function

  subroutine pass_on(x, y)
    integer :: x(:), i
    integer, optional :: y(:)
    !$acc parallel loop copy(x, y)
    do i = 1, size(x)
      x(i) = first_of(y)
    end do
  end subroutine
end module

program nothing_to_map
  use nothing
  implicit none
  integer, parameter :: none = 0
  integer :: c(6), d(3, 3), r(2), s
  c = 5; d = 4
  !$acc data copyout(c(1:none), d(2, 3:2))
  !$acc end data
  !$acc data copyin(c, d)
  !$acc kernels
  c = 1; d = 1
  !$acc end kernels
  !$acc update self(c(3:2), d(1:none, 2), c(4:5:1))
  !$acc end data
  print '(15i2)', c, d
  do s = 1, 2
    allocate(g(-s:s)); g = s
    !$acc update device(g)
    !$acc serial
    r(1) = first_of_g()
    !$acc end serial
    deallocate(g)
    !$acc serial
    r(2) = first_of_g()
    !$acc end serial
    print '(2i5)', r
  end do
  call pass_on(r)
  print '(2i5)', r
  call pass_on(r, c(4:))
  print '(2i5)', r
end program
