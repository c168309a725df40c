! Atomic sums of complex numbers run in parallel, in each of their forms.
! test(multicore,opencl,cuda,tornado): parallel 10
program complex_atomics
  implicit none
  complex :: z(8)
  complex(8) :: w(8), v(8)
  integer :: i
  z = 0; w = 0; v = 0
  !$acc parallel loop copy(z, w, v)
  do i = 1, 9000
    !$acc atomic
    z(mod(i, 8) + 1) = z(mod(i, 8) + 1) + (1., 2.)
    !$acc atomic update
    w(mod(i, 3) + 1) = cmplx(i, -1, 8) + w(mod(i, 3) + 1)
    !$acc atomic
    v(mod(i, 5) + 1) = v(mod(i, 5) + 1) - i
    !$acc atomic
    v(8) = v(8) - (2., 3.) * i
  end do
  print '(2f14.1)', sum(z), w(2), v(1), v(8)
end program
