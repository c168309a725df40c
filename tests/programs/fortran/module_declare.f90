! Module data under `declare create`, a `routine seq` that reads it, assumed-shape dummies.
!
! test: parallel 36
module materials
  implicit none
  real(8), allocatable :: capacity(:)
  real(8) :: reference
  !$acc declare create(capacity, reference)
contains
  subroutine load_materials(count)
    integer, intent(in) :: count
    integer :: k
    allocate(capacity(count))
    capacity = [(1.0d0 + 0.25d0 * k, k = 1, count)]
    reference = 273.0d0
    !$acc update device(capacity, reference)
  end subroutine load_materials

  real(8) function energy(material, column)
    !$acc routine seq
    integer, intent(in) :: material
    real(8), intent(in) :: column(:)
    integer :: k
    energy = 0.0d0
    do k = 1, size(column)
      energy = energy + capacity(material) * (column(k) - reference)
    end do
  end function energy

  subroutine column_energies(material, temperature, e)
    integer, intent(in) :: material(:)
    real(8), intent(in) :: temperature(:,:)
    real(8), intent(out) :: e(:)
    integer :: i
    !$acc parallel loop copyin(material, temperature) copyout(e)
    do i = 1, size(e)
      e(i) = energy(material(i), temperature(:,i))
    end do
  end subroutine column_energies
end module materials

program module_declare
  use materials
  implicit none
  integer, parameter :: levels = 12, columns = 500
  integer :: material(columns), i, k
  real(8) :: temperature(levels,columns), before(columns), after(columns)

  call load_materials(5)
  do i = 1, columns
    material(i) = 1 + mod(3 * i, 5)
    temperature(:,i) = [(280.0d0 + mod(i * k, 17), k = 1, levels)]
  end do
  call column_energies(material, temperature, before)
  capacity(2) = 10.0d0
  !$acc update device(capacity(2:2))
  call column_energies(material, temperature, after)
  print '(*(f0.2,:,1x))', sum(before), sum(after), after(2)
  deallocate(capacity)
end program module_declare
