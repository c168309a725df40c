! A name that is declared inside a construct hides the outer one there, and only there.
! test: parallel 39 60
module shapes
  implicit none
  integer :: limit = 50
  type shape
    integer :: t = 1
  end type
  type, extends(shape) :: box
    integer :: sides(4) = 0
  end type
contains
  integer function twice(t)
    integer, intent(in) :: t
    twice = 2*t
  end function
end module

program shadowing
  use shapes
  implicit none
  integer :: a(4), b(4), t, i, k
  class(shape), allocatable :: x
  a = 1; b = 2; t = 7; k = 9
  allocate(box :: x)
  !$acc data copy(a)
  block
    integer, parameter :: dp = kind(1d0)
    integer :: T, k
    t = 3; k = 0
    b = [(k, k = 1, 4)]
    b(2) = twice(t=t) + x%t + int(1._dp) + &
           len('t; end block')
  end block
  associate (t => b(1), k => t)
    t = k + 1
  end associate
  !$acc parallel loop
  do i = 1, 4
    named: block
      real :: t, b(2)
      t = i/2.
      b = t
      a(i) = int(b(1) + b(2))
    end block named
  end do
  block
    use shapes, only: k => limit, twice
    b(3) = twice(k)
  end block
  select type (x)
  type is (box)
    select case (k)
    case (9)
      x%t = 5
    end select
    x%sides = 1
    associate (b => x%sides)
      !$acc parallel loop copy(b)
      do i = 1, 4
        b(i) = b(i) + a(i)
      end do
    end associate
    !$acc serial copy(x)
    x%t = x%t + int(b'11')
    !$acc end serial
    print '(*(i0,:,1x))', x%sides, x%t
  class default
    print *, 'not a box'
  end select
  !$acc end data
  print '(*(i0,:,1x))', a, b, t, k
end program
