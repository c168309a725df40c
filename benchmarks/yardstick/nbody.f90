! All pairs over an array of a derived type. Twin of nbody.c.
module nbody_kernel
  use bench
  implicit none
  type body
    real :: x, y, z, mass
  end type body
contains
  subroutine attract(pull, b)
    real, intent(out) :: pull(:)
    type(body), intent(in) :: b(:)
    real :: fx, fy, fz, dx, dy, dz, inverse, s
    integer :: i, j
    !$acc parallel loop present(pull, b)
    do i = 1, size(b)
      fx = 0; fy = 0; fz = 0
      !$acc loop reduction(+:fx, fy, fz)
      do j = 1, size(b)
        dx = b(j)%x - b(i)%x; dy = b(j)%y - b(i)%y; dz = b(j)%z - b(i)%z
        inverse = 1 / sqrt(dx * dx + dy * dy + dz * dz + 0.01)
        s = b(j)%mass * inverse * inverse * inverse
        fx = fx + s * dx; fy = fy + s * dy; fz = fz + s * dz
      end do
      pull(i) = sqrt(fx * fx + fy * fy + fz * fz)
    end do
  end subroutine attract
end module nbody_kernel

program nbody_bench
  use nbody_kernel
  implicit none
  integer, parameter :: steps = 5
  type(body), allocatable :: bodies(:)
  real, allocatable :: pull(:)
  integer :: i
  real(real64) :: ms(1-warm_up_batches:timed_batches), start, total
  integer :: n, batch, step

  n = size_argument(65536)
  bodies = [(body(noise(4 * i - 3), noise(4 * i - 2), noise(4 * i - 1), noise(4 * i)), i = 1, n)]
  allocate(pull(n))
  !$acc data copyin(bodies) copyout(pull)

  do batch = 1 - warm_up_batches, timed_batches
    start = now_ms()
    do step = 1, steps
      call attract(pull, bodies)
    end do
    ms(batch) = (now_ms() - start) / steps
  end do

  !$acc end data
  total = sum([(real(pull(i), real64) * (1 + mod(i - 1, 7)), i = 1, n)])
  call report('nbody', ms(1:), total)
end program nbody_bench
