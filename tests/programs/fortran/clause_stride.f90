! flang would drop the stride, and copy the elements in the gaps too.
! test: devices host
! test: error 7: cannot have a stride
program clause_stride
  integer :: c(6, 2), k
  c = 0; k = 2
  !$acc update if(sum(c(::2, 1)) == 0) device(c(1:6:1, 2)) &
  !$acc self(c(max(1, k):6:k, 1))
end program
