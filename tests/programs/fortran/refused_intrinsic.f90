! A refusal names the intrinsic, and not the function of flang's library.
! test: devices separate
! test: error 12: this use of `erfc_scaled` is not available
program refused_intrinsic
  implicit none
  real(8) :: a(100)
  integer :: i
  a = 1
  !$acc parallel loop copy(a)
  do i = 1, 100
    a(i) = a(i) + i
    if (a(i) > 50) a(i) = erfc_scaled(a(i))
  end do
end program
