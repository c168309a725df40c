! A seven-point stencil on allocatables, swapped after each step. Twin of stencil3d.c.
module stencil3d_kernel
  use bench
  implicit none
contains
  subroutine diffuse(new, old)
    real, intent(inout) :: new(:,:,:)
    real, intent(in) :: old(:,:,:)
    integer :: n, i, j, k
    n = size(old, 1)
    !$acc parallel loop collapse(3) present(new, old)
    do k = 2, n - 1
      do j = 2, n - 1
        do i = 2, n - 1
          new(i,j,k) = 0.4 * old(i,j,k) + 0.1 * (old(i-1,j,k) + old(i+1,j,k) + old(i,j-1,k) &
            + old(i,j+1,k) + old(i,j,k-1) + old(i,j,k+1))
        end do
      end do
    end do
  end subroutine diffuse
end module stencil3d_kernel

program stencil3d_bench
  use stencil3d_kernel
  implicit none
  integer, parameter :: steps = 10
  real, allocatable :: u(:,:,:), v(:,:,:), spare(:,:,:)
  integer :: i, j, k
  real(real64) :: ms(1-warm_up_batches:timed_batches), start, total
  integer :: n, batch, step

  n = size_argument(512)
  allocate(u(n,n,n), v(n,n,n))
  !$acc enter data create(u, v)
  !$acc parallel loop present(u, v)
  do concurrent (k = 1:n, j = 1:n, i = 1:n)
    u(i,j,k) = noise(i + n * (j - 1 + n * (k - 1)))
    v(i,j,k) = u(i,j,k)
  end do

  do batch = 1 - warm_up_batches, timed_batches
    start = now_ms()
    do step = 1, steps
      call diffuse(v, u)
      call move_alloc(u, spare)
      call move_alloc(v, u)
      call move_alloc(spare, v)
    end do
    ms(batch) = (now_ms() - start) / steps
  end do

  total = 0
  !$acc parallel loop reduction(+:total) present(u)
  do concurrent (k = 1:n, j = 1:n, i = 1:n)
    total = total + real(u(i,j,k), real64) * (1 + mod(i - 1 + n * (j - 1 + n * (k - 1)), 7))
  end do
  call report('stencil3d', ms(1:), total)
end program stencil3d_bench
