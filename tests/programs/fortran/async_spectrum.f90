! `use openacc`, async and wait, update of a section, complex arithmetic, reductions, atomic.
!
! test: parallel 24 41
program async_spectrum
  use openacc
  implicit none
  integer, parameter :: dp = selected_real_kind(12), n = 256, blocks = 4, width = n / blocks
  real(dp), parameter :: pi = acos(-1.0_dp)
  complex(dp) :: signal(n), spectrum(n), z, total
  real(dp) :: peak
  integer :: quadrant(4), b, first, last, j, k, q
  logical :: mapped

  call acc_init(acc_get_device_type())
  signal = [(cmplx(mod(j * j, 23) - 9, mod(5 * j, 13) - 1.5_dp, dp), j = 1, n)]
  call acc_copyin(signal)
  !$acc enter data create(spectrum)
  mapped = acc_is_present(spectrum)

  do b = 1, blocks
    first = (b - 1) * width + 1
    last = b * width
    !$acc parallel loop gang private(z) present(signal, spectrum) async(b)
    do k = first, last
      z = (0.0_dp, 0.0_dp)
      !$acc loop vector reduction(+:z)
      do j = 1, n
        z = z + signal(j) * exp(cmplx(0.0_dp, -2 * pi * (j - 1) * (k - 1) / n, dp))
      end do
      spectrum(k) = z / n
    end do
    !$acc update self(spectrum(first:last)) async(b)
  end do
  call acc_wait(1)
  !$acc wait

  quadrant = 0
  total = (0.0_dp, 0.0_dp)
  peak = 0.0_dp
  !$acc parallel loop reduction(+:total) reduction(max:peak) copy(quadrant) present(spectrum)
  do k = 1, n
    total = total + spectrum(k) * conjg(spectrum(n + 1 - k)) + 3 * spectrum(k)
    peak = max(peak, abs(spectrum(k)))
    q = 1 + merge(1, 0, real(spectrum(k)) < 1.0e-6_dp) + merge(2, 0, aimag(spectrum(k)) < 1.0e-6_dp)
    !$acc atomic update
    quadrant(q) = quadrant(q) + 1
  end do
  !$acc exit data delete(spectrum)
  call acc_delete(signal)

  print '(l1,4(1x,i0),4(1x,f0.3))', mapped, quadrant, total, peak, sum(abs(spectrum)**2)
end program async_spectrum
