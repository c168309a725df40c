! PGI read an element in a clause as the section up to it. OpenMP's clock needs no flag.
! test: options -gpu=implicitsections
program implicit_sections
  implicit none
  integer, parameter :: n = 30, m = 20
  integer :: a(n, m), i, j
  double precision, external :: omp_get_wtime
  !$acc data create(a(n, m))
  !$acc parallel loop collapse(2)
  do j = 1, m
    do i = 1, n
      a(i, j) = i*j
    end do
  end do
  !$acc update self(a(n, m))
  !$acc end data
  print '(i0,1x,l1)', sum(a), omp_get_wtime() > 0
end program
