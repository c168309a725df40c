! Modules in any order, a routine from another file and one in C, OpenMP, a finalizer, and STOP with a code.
! test: status 3
! test: stderr STOP 3
! test(native): skip
program main
  use a_solver
  use omp_lib
  implicit none
  real(8) :: x(100), total
  integer :: i, team
  call solve(x)
  total = 0
  !$omp parallel num_threads(3)
  !$omp single
  team = omp_get_num_threads()
  !$omp end single
  !$omp do reduction(+:total)
  do i = 1, 100
    total = total + x(i)
  end do
  !$omp end parallel
  print '(i0,1x,f0.1)', team, total
  stop 3
end program main
