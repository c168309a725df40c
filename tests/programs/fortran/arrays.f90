! Array syntax, where, forall and the reducing intrinsics in `kernels`.
!
! test: parallel 22 23 24 25 26 27 29 31 32 33 34 35 36 37 38 39 40 41
program arrays
  implicit none
  integer, parameter :: n = 40, m = 30
  real(8), allocatable :: a(:,:), b(:,:), c(:,:), rows(:)
  real(8), pointer :: p(:), q(:)
  real(8), target :: line(0:n)
  integer :: k(n), i, j, positive, bits, at(1)
  real(8) :: total, least, most, inner, length, none
  logical :: some, every

  allocate(a(n,m), b(n,m), c(0:n-1,2:m+1), rows(n))
  a = reshape([(mod(7 * i, 23) - 9, i = 1, n * m)], [n, m])
  line = [(i, i = 0, n)]
  k = [(3 * i + 1, i = 1, n)]
  p => line(0:n-1)
  q => line(1:n)

  !$acc kernels
  b = 2 * a + 1
  c = b
  a(2:n,:) = a(1:n-1,:) + c(1:,:)
  a(1,:) = a(n,:)
  q = p
  where (b < 0) b = -b / 2
  k = k + 1
  forall (i = 1:n, j = 1:m, i /= j) c(i-1,j+1) = b(i,j) + i
  k(n:1:-2) = 0
  total = sum(a * b)
  least = minval(a, mask=a > 0)
  most = maxval(abs(c))
  inner = dot_product(p, q)
  length = norm2(b)
  positive = count(a > 0)
  bits = iany(k)
  rows = sum(b, dim=2)
  none = maxval(a, mask=a > 1e9)
  some = any(c > 50)
  every = all(b >= 0)
  !$acc end kernels
  !$acc serial copyout(at)
  at = maxloc(rows)
  !$acc end serial

  print '(5(f0.2,1x),es10.3)', total, least, most, inner, length, none
  print '(3(i0,1x),2l2,3(1x,f0.1))', positive, bits, at, some, every, sum(rows), sum(line), sum(c)
end program arrays
