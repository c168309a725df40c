! Loops with jumps, private variables of every kind, every reduction, and atomics.
!
! test: parallel 23 38 45 56 71 88
program loops
  implicit none
  integer, parameter :: n = 60
  integer :: i, j, k, m, bins(0:4), found(n), slot, next, ands, ors, xors, top
  real(8) :: a(n,n), fixed(3), x, product_of
  real(8), allocatable :: scratch(:), sums(:)
  real(8), target :: t(n,n)
  real(8), pointer :: column(:)
  logical :: all_of, any_of, even, odd
  complex :: z

  m = 7
  allocate(scratch(0:m), sums(4))
  a = reshape([(mod(i * 5, 13), i = 1, n * n)], [n, n])
  t = a
  nullify(column)

  ! What is private in a loop with jumps.
  !$acc parallel loop private(fixed, scratch)
  do j = 1, n
    if (mod(j, 5) == 0) cycle
    scratch = j
    fixed = a(1:3,j)
    do k = 1, n
      if (a(k,j) > 11) exit
      scratch(mod(k, m)) = scratch(mod(k, m)) + fixed(1 + mod(k, 3))
    end do
    a(1,j) = sum(scratch) + k
  end do
  print '(f0.1)', sum(a)

  ! A jump in a collapsed nest, and a pointer that is private.
  x = 0
  !$acc parallel loop collapse(2) reduction(+:x)
  do j = 2, n, 3
    do i = n, 1, -2
      if (i == j) cycle
      x = x + a(i,j)
    end do
  end do
  !$acc parallel loop private(column)
  do j = 1, n
    column => t(:,j)
    column(2) = column(1) + column(n)
  end do
  print '(f0.1,1x,f0.1)', x, sum(t)

  ands = -1; ors = 0; xors = 0; top = 0; product_of = 1; z = 0; sums = 1
  all_of = .true.; any_of = .false.; even = .true.; odd = .false.
  !$acc parallel loop reduction(iand:ands) reduction(ior:ors) reduction(ieor:xors) reduction(max:top) &
  !$acc& reduction(*:product_of) reduction(.and.:all_of) reduction(.or.:any_of) reduction(.eqv.:even) &
  !$acc& reduction(.neqv.:odd) reduction(+:z, sums)
  do i = 1, n
    ands = iand(ands, i + 64); ors = ior(ors, 4 * i); xors = ieor(xors, i * i); top = max(top, mod(7 * i, 31))
    if (i < 20) product_of = product_of * 2
    all_of = all_of .and. i < 70; any_of = any_of .or. i == 33
    even = even .eqv. i > 3; odd = odd .neqv. i > 5
    z = z + cmplx(i, -1)**2
    sums(1 + mod(i, 4)) = sums(1 + mod(i, 4)) + i
  end do
  print '(4(i0,1x),f0.1,4l2,6(1x,f0.1))', ands, ors, xors, top, product_of, all_of, any_of, even, odd, z, sums

  bins = 0
  next = 0
  top = 0
  x = 0
  !$acc parallel loop copy(bins, next, top, x) copyout(found) private(slot)
  do i = 1, n
    !$acc atomic
    bins(mod(i * i, 5)) = bins(mod(i * i, 5)) + 1
    !$acc atomic capture
    next = next + 1
    slot = next
    !$acc end atomic
    found(slot) = i
    !$acc atomic update
    top = max(top, mod(i, 17))
    !$acc atomic update
    x = 0.5d0 + x
  end do
  print '(8(i0,1x),f0.1)', bins, next, sum(found), top, x

  ! The intrinsics for which flang calls a library.
  !$acc kernels
  do i = 1, n
    a(i,1) = modulo(-1.5d0 * i, 4.0d0) + mod(1.5d0 * i, 4.0d0) + nint(i / 4.0) + int(i / 3.0d0) + floor(-i / 7.0) &
      + atan2(1.0d0 * i, 2.0d0) + 1.1d0**mod(i, 5) + 2**mod(i, 4) + sign(1.0d0, 30.5d0 - i) + exponent(1.0 * i)
  end do
  !$acc end kernels
  print '(f0.6)', sum(a(:,1))
end program loops
