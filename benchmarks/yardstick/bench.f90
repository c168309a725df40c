! Timing and input data shared by the workloads in Fortran, as bench.h has them for C.
module bench
  use, intrinsic :: iso_fortran_env, only: int64, real32, real64
  implicit none
  integer, parameter :: warm_up_batches = 3, timed_batches = 7
contains
  ! A repeatable pseudo-random value in [0, 1), exact in single precision; the same as bench.h's.
  pure real(real32) function noise(seed)
    !$acc routine seq
    integer, value :: seed
    integer(int64), parameter :: multiplier = int(z'45d9f3b', int64), low32 = 2_int64**32 - 1
    integer(int64) :: h
    h = seed
    h = iand(ieor(h, shiftr(h, 16)) * multiplier + 1, low32)
    h = iand(ieor(h, shiftr(h, 16)) * multiplier, low32)
    noise = real(shiftr(ieor(h, shiftr(h, 16)), 8), real32) / 16777216.0_real32
  end function noise

  integer function size_argument(fallback)
    integer, intent(in) :: fallback
    character(len=16) :: text
    size_argument = fallback
    if (command_argument_count() == 0) return
    call get_command_argument(1, text)
    read(text, *) size_argument
  end function size_argument

  real(real64) function now_ms()
    integer(int64) :: ticks, rate
    call system_clock(ticks, rate)
    now_ms = 1000 * real(ticks, real64) / rate
  end function now_ms

  ! Prints the median of the timed batches' times, laid out as bench.h does.
  subroutine report(name, ms, checksum)
    character(len=*), intent(in) :: name
    real(real64), intent(in) :: ms(:), checksum
    character(len=10) :: label
    character(len=12) :: digits
    real(real64) :: median
    integer :: i
    median = minval(ms, mask=[(2 * count(ms <= ms(i)) > size(ms), i = 1, size(ms))])
    label = name
    write(digits, '(es12.6)') checksum
    digits(9:9) = 'e'
    print '(a,1x,f10.5," ms/step  checksum ",a)', label, median, digits
  end subroutine report
end module bench
