#define LAST(a) size(a)
module a_solver
  use b_physics
  implicit none
contains
  subroutine solve(x)
    real(8), intent(out) :: x(:)
    type(guard) :: g
    integer :: i
    g%number = 4
    gain = 2
    !$acc update device(gain)
#ifdef _OPENACC
    !$acc parallel loop
    do i = 1, LAST(x)
      x(i) = force(i)
    end do
#endif
  end subroutine solve
end module a_solver
