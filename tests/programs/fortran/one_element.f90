! PGI's compiler read a(n) in a clause as a(1:n).
! test: devices separate
! test: error 9: a(1) is written here
! test: note 7: -gpu=implicitsections
program one_element
  real :: a(8)
  !$acc parallel loop copyout(a(8))
  do i = 1, 8
    a(i) = i
  end do
end program
