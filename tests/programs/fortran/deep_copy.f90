! A derived type with allocatable components, copied by hand in type-bound procedures.
!
! test: parallel 34
module particles_mod
  implicit none
  private
  type, public :: particles
    integer :: n = 0
    real(8) :: stiffness = 4.0d0
    real(8), allocatable :: x(:,:), v(:,:)
  contains
    procedure :: init, advance, finish
  end type particles
contains
  subroutine init(self, n)
    class(particles), intent(inout) :: self
    integer, intent(in) :: n
    integer :: i
    self%n = n
    allocate(self%x(3,n), self%v(3,n))
    do i = 1, n
      self%x(:,i) = [mod(i, 7), mod(i, 11), mod(i, 13)] / 8.0d0
    end do
    self%v = 0.5d0
    !$acc enter data copyin(self)
    !$acc enter data copyin(self%x, self%v)
  end subroutine init

  subroutine advance(self, dt)
    class(particles), intent(inout) :: self
    real(8), intent(in) :: dt
    integer :: i, d
    !$acc parallel loop collapse(2) present(self)
    do i = 1, self%n
      do d = 1, 3
        self%v(d,i) = self%v(d,i) - dt * self%stiffness * self%x(d,i)
        self%x(d,i) = self%x(d,i) + dt * self%v(d,i)
      end do
    end do
  end subroutine advance

  subroutine finish(self)
    class(particles), intent(inout) :: self
    !$acc exit data copyout(self%x, self%v)
    !$acc exit data delete(self)
  end subroutine finish
end module particles_mod

program deep_copy
  use particles_mod
  implicit none
  type(particles) :: ions, electrons
  integer :: step

  electrons%stiffness = 9.0d0
  call ions%init(400)
  call electrons%init(700)
  do step = 1, 25
    call ions%advance(0.01d0)
    call electrons%advance(0.01d0)
  end do
  call ions%finish()
  call electrons%finish()
  print '(*(f0.3,:,1x))', sum(ions%x), sum(ions%v), sum(electrons%x), sum(electrons%v)
end program deep_copy
