! `do concurrent` with no directives; a namelist read from, and a result written to, internal files.
! test(native): options -stdpar
! test: parallel 19 23 26
program do_concurrent
  use, intrinsic :: iso_fortran_env, only: real64, output_unit
  implicit none
  character(len=80) :: input = "&run nx=64, ny=48, steps=30, alpha=0.2, title='plate' /"
  character(len=16) :: title
  character(len=64) :: line
  integer :: nx, ny, steps, step, i, j, status
  real(real64) :: alpha
  real(real64), allocatable :: t(:,:), flux(:,:)
  namelist /run/ nx, ny, steps, alpha, title

  read(input, nml=run, iostat=status)
  if (status /= 0) error stop 'bad namelist'
  allocate(t(nx,ny), flux(nx,ny))

  do concurrent (j = 1:ny, i = 1:nx)
    t(i,j) = 20 + mod(i * j, 31)
  end do
  do step = 1, steps
    do concurrent (j = 2:ny-1, i = 2:nx-1)
      flux(i,j) = t(i-1,j) + t(i+1,j) + t(i,j-1) + t(i,j+1) - 4 * t(i,j)
    end do
    do concurrent (j = 2:ny-1, i = 2:nx-1, mod(i + j, 16) /= 0)
      t(i,j) = t(i,j) + alpha * flux(i,j)
    end do
  end do

  write(line, '(a,1x,i0,2(1x,f0.3))') trim(title), steps, sum(t) / size(t), t(nx/2,ny/2+1)
  write(output_unit, '(a)') trim(line)
end program do_concurrent
