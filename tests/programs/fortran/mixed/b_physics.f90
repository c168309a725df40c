module b_physics
  implicit none
  real(8) :: gain
  !$acc declare create(gain)
  type guard
    integer :: number = 0
  contains
    final :: release
  end type guard
  interface
    real(8) function square(x) bind(c)
      !$acc routine seq
      real(8), value :: x
    end function square
  end interface
contains
  real(8) function force(i)
    !$acc routine seq
    integer, intent(in) :: i
    force = gain * square(real(i, 8))
  end function force

  subroutine release(g)
    type(guard), intent(inout) :: g
    print '(a,i0)', 'released ', g%number
  end subroutine release
end module b_physics
