! Statements for which flang calls its library.
module calls
  implicit none
  type point
    real(8) :: x = 1, y = 2, z(2) = 3
  end type
contains
  pure real(8) function scratch(n)
    !$acc routine seq
    integer, intent(in) :: n
    real(8), allocatable :: w(:)
    integer :: k
    allocate(w(n))
    do k = 1, n
      w(k) = k * k
    end do
    scratch = w(1) + w(n)
    deallocate(w)
  end function

  pure real(8) function outer(u)
    !$acc routine seq
    real(8), intent(in) :: u(3)
    real(8) :: t(3, 3)
    t = spread(u, 1, 3) * spread(u + 1, 2, 3)
    outer = t(1, 2) + 10 * t(3, 1)
  end function
end module

program library_calls
  use calls
  implicit none
  integer, parameter :: n = 200, m = 30
  real(8) :: a(n, m), r(n), s(-1:m - 2), f(n)
  real(8), allocatable :: t(:), cube(:, :, :)
  integer(8) :: bits(n)
  integer :: i, found(n)
  type(point) :: p(n), q(n), one
  character(len=6) :: tag(n)
  allocate(t(0:n - 1), cube(n, 2, m))
  r = [(i, i = 1, n)]; s = [(3 * i, i = 1, m)]; t = r / 4; a = 1; one = point(4, 5, 6)
  !$acc kernels
  a = a + spread(r, 2, m) * spread(s, 1, n) + spread(2 * t, 2, m)
  a = a - spread(a(:, 2), 2, m) / 2
  cube = spread(a, 2, 2)
  f = spread(s(3), 1, n)
  a(1:3, 1:2) = spread(sum(a(3:5, :), 2), 2, 2) + spread(a(9, 1:2), 1, 3)
  f(1:3) = count(spread(f(2:4), 1, 2) < spread(a(1:2, 1), 2, 3), 1) + size(spread(r, 2, m), 2)
  q = one
  !$acc end kernels
  print '(5f14.1)', sum(a), a(7, 9), cube(5, 2, 4), sum(f), sum(q%x + q%y + q%z(2))
  !$acc parallel loop
  do i = 1, n
    p(i) = point(y = i)
    bits(i) = ishft(transfer(t(i - 1), 1_8), -50)
    f(i) = scratch(4) + outer(r(mod(i, 50) + 1:))
    tag(i) = 'w'
    if (mod(i, 3) == 0) tag(i) = 'abcabc'
    found(i) = index(tag(i), 'bc') + 7 * index(tag(i), 'bc', back = .true.) + 49 * scan(tag(i), 'cw') + 343 * verify(tag(i), ' c', back = .true.)
  end do
  print '(2f14.1, 3i10)', sum(p%x + 3 * p%y + 7 * p%z(1)), sum(f), sum(bits), sum(found), count(tag == 'w')
end program
