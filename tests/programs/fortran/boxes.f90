! Boxes and wide accesses follow the memory, wherever an array's subscripts begin.
program boxes
  implicit none
  call product(1, 128, 0)
  call product(-2, 128, 0)
  call product(1, 132, 1)
  call smooth(1, 1024)
  call smooth(-1, 1028)
contains
  subroutine product(first, n, skipped)
    integer, value :: first, n, skipped
    real, dimension(first:first+n-1, first:first+n-1) :: a, b, r
    real :: inner
    integer :: i, j, k, last
    last = first + n - 1
    a = reshape([(mod(i, 7), i = 1, n*n)], [n, n])
    b = reshape([(mod(i, 5), i = 1, n*n)], [n, n])
    r = 0
    !$acc parallel loop collapse(2) copyin(a, b) copy(r)
    do j = first + skipped, last
      do i = first + 4*skipped, last
        inner = 0
        do k = first + skipped, last - 3*skipped
          inner = inner + a(i, k)*b(k, j)
        end do
        r(i, j) = inner
      end do
    end do
    print '(i0)', sum(int(r, 8)*reshape([(mod(i, 11), i = 1, n*n)], [n, n]))
  end subroutine

  subroutine smooth(first, n)
    integer, value :: first, n
    integer, allocatable :: u(:, :), v(:, :)
    integer :: i, j
    allocate (u(first:first+n-1, 300), v(first:first+n-1, 300), source=0)
    u = reshape([(mod(i, 13), i = 1, size(u))], shape(u))
    !$acc parallel loop collapse(2) copyin(u) copy(v)
    do j = 2, 299
      do i = first + 1, first + n - 2
        v(i, j) = u(i-1, j) + 2*u(i+1, j) + 3*u(i, j-1) + 4*u(i, j+1)
      end do
    end do
    print '(i0)', sum(int(v, 8)*u)
  end subroutine
end program
