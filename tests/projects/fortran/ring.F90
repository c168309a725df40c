program ring
  use mpi
  use omp_lib
  use cells
  implicit none
  integer :: rank, status, threads
  real :: own
  call mpi_init(status)
  call mpi_comm_rank(mpi_comm_world, rank, status)
  own = total(rank)
  call mpi_allreduce(mpi_in_place, own, 1, mpi_double_precision, mpi_sum, mpi_comm_world, status)
  !$omp parallel num_threads(2)
  !$omp single
  threads = omp_get_num_threads()
  !$omp end single
  !$omp end parallel
  if (rank == 0) print '(f0.7,1x,i0)', own, threads
  call mpi_finalize(status)
end program ring
