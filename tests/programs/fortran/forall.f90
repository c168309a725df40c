! A forall computes all its values before it assigns any.
! test: parallel 19 20 21 22
program foralls
  implicit none
  integer, parameter :: n = 60, m = 50
  type holder
    integer, allocatable :: v(:, :)
  end type
  integer :: a(n, m), b(0:n, 0:n), r(n), i, j, none
  integer, allocatable :: c(:, :)
  real(8) :: x(n)
  type(holder) :: h
  allocate(c(-2:n, 3:m), h%v(2:n, m))
  a = reshape([(mod(7 * i, 101), i = 1, n * m)], shape(a))
  b = reshape([(mod(5 * i, 89), i = 1, size(b))], shape(b))
  c = reshape([(mod(3 * i, 97), i = 1, size(c))], shape(c))
  r = [(i * i, i = 1, n)]; x = r - 900; h%v = a(2:, :); none = 0
  !$acc kernels copy(h, h%v)
  forall (j = 1:m, i = 1:n) a(i, j) = a(n + 1 - i, j) + r(i)
  forall (j = 1:m) a(:, j) = a(:, m + 1 - j) + r
  forall (i = 0:n) b(i, :) = b(:, i)
  forall (j = m:4:-3) c(0:n:2, j) = c(-2:n - 2:2, j - 1) * 2
  forall (j = 2:m) h%v(:, j) = h%v(:, j - 1) + j
  forall (j = 3:m) c(:, j) = c(0, j) + sum(c(1:4, j))
  forall (i = 2:n, x(i - 1) /= 0) x(i) = 64 / x(i - 1) * 0 + x(i - 1)
  forall (i = 1:n - 1, mod(r(i + 1), 3) == 1)
    r(i) = r(i + 1) + 1
    a(i, :) = a(i + 1, :) - r(i + 1)
  end forall
  forall (i = 1:none) r(i) = r(i + 1)
  forall (j = 1:m:2) b(2:5, j) = j
  !$acc end kernels
  print '(7i12)', mix(a), mix(b), mix(c), mix(h%v), mix(reshape(r, [n, 1])), mix(reshape(int(x), [n, 1]))
call through_pointer(4)
contains
  subroutine through_pointer(k)
    integer, intent(in) :: k
    integer, target :: t(k)
    integer, pointer :: p(:)
    t = [(i, i = 1, k)]; p => t(k:1:-1)
    !$acc kernels
    forall (i = 1:k, t(i) > 0) p(i) = -i
    !$acc end kernels
    print '(4i4)', t
  end subroutine
  integer function mix(v)
    integer, intent(in) :: v(:, :)
    integer :: p, q
    mix = 0
    do q = 1, size(v, 2)
      do p = 1, size(v, 1)
        mix = modulo(mix * 31 + v(p, q), 1000003)
      end do
    end do
  end function
end program
