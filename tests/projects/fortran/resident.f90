! Arrays stay on the device between calls of MPI, also after a namelist has been read.
program resident
  use mpi
  implicit none
  integer :: n, steps, rank, ranks, step, i, request, failed
  real(8), allocatable :: field(:), edge(:), own(:), total(:)
  character(40) :: text = '&sizes n=200000, steps=20 /'
  namelist /sizes/ n, steps
  read (text, nml=sizes)
  call mpi_init(failed)
  call mpi_comm_rank(mpi_comm_world, rank, failed)
  call mpi_comm_size(mpi_comm_world, ranks, failed)
  allocate (field(n), edge(100), own(100), total(100), source=0d0)
  do step = 1, steps
    do concurrent (i = 1:100)
      own(i) = field(i) + rank + 1
    end do
    call mpi_irecv(edge, 100, mpi_real8, mod(rank + 1, ranks), 0, mpi_comm_world, request, failed)
    call mpi_send(own, 100, mpi_real8, mod(rank + 1, ranks), 0, mpi_comm_world, failed)
    call mpi_wait(request, mpi_status_ignore, failed)
    call mpi_allreduce(own, total, 100, mpi_real8, mpi_sum, mpi_comm_world, failed)
    do concurrent (i = 1:n)
      field(i) = mod(field(i) + edge(1) + 2*total(100), 1000d0)
    end do
  end do
  call mpi_allreduce(mpi_in_place, field, n, mpi_real8, mpi_sum, mpi_comm_world, failed)
  do concurrent (i = 1:n)
    field(i) = field(i) + 1
  end do
  if (rank == 0) print '(i0)', nint(field(n))
  call mpi_finalize(failed)
end program
