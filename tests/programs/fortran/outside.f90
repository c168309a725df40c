! Messages give subscripts and sections as they were declared.
! test: devices separate
! test: error 12: a(4,3) is written here, but only a(0:4,-1:2) is on the device
! test: note 9: did you mean a(0:4,-1:3)?
program outside
  real :: a(0:4,-1:3)
  integer :: i, j
  a = 0
  !$acc parallel loop collapse(2) copy(a(:,-1:2))
  do j = -1, 3
    do i = 0, 4
      a(i,j) = 1
    end do
  end do
end program outside
