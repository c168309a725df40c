! Dummies of every kind, with gaps, negative strides and bounds of their own.
module kinds_of_dummy
  implicit none
  type point
    real :: x, y
    integer :: tag
  end type point
contains
  subroutine scale_shaped(a, factor, offset, extra)
    real, intent(inout) :: a(0:,-1:)
    real, value :: factor
    real, optional, intent(in) :: offset, extra(2:)
    integer :: i, j
    !$acc parallel loop collapse(2) copy(a) copyin(extra)
    do j = -1, ubound(a, 2)
      do i = 0, ubound(a, 1)
        a(i,j) = factor * a(i,j) + i + 10 * j + or_zero(offset)
        if (present(extra)) a(i,j) = a(i,j) + extra(2 + i)
      end do
    end do
  end subroutine scale_shaped

  pure real function or_zero(x)
    !$acc routine seq
    real, optional, intent(in) :: x
    or_zero = 0
    if (present(x)) or_zero = x
  end function or_zero

  subroutine count_up(a)
    real, intent(inout) :: a(:)
    integer :: i
    !$acc parallel loop
    do i = 1, size(a)
      a(i) = a(i) + i
    end do
  end subroutine count_up

  subroutine add_sized(a, b, n)
    integer, intent(in) :: n
    real :: a(*), b(-2:n-3)
    integer :: i
    !$acc parallel loop copy(a(1:n))
    do i = n, 1, -1
      a(i) = a(i) + b(i - 3)
    end do
  end subroutine add_sized

  pure subroutine twice(v, n)
    !$acc routine seq
    integer, intent(in) :: n
    real, intent(inout) :: v(n)
    v = 2 * v
  end subroutine twice

  subroutine rows_and_columns(a)
    real, intent(inout) :: a(:,:)
    integer :: i
    !$acc parallel loop
    do i = 1, size(a, 1)
      call twice(a(i,:), size(a, 2))
    end do
    !$acc parallel loop
    do i = 1, size(a, 2)
      call twice(a(2:,i), size(a, 1) - 1)
    end do
  end subroutine rows_and_columns
end module kinds_of_dummy

program dummies
  use kinds_of_dummy
  implicit none
  real :: a(8,6), v(20), w(20)
  type(point) :: points(5)
  character(len=5) :: word
  integer :: i

  a = 1
  v = [(i, i = 1, 20)]
  w = 0
  points = [(point(i, -i, i), i = 1, 5)]
  call scale_shaped(a(2:7:2,2:5), 2.0)
  call scale_shaped(a(8:1:-1,:), 0.5, 3.0, v)
  call count_up(v(20:1:-3))
  call count_up(points%y)
  call add_sized(w, v, 20)
  call rows_and_columns(a)
  word = 'abcde'
  associate (middle => v(5:9), first => points(1))
    !$acc parallel loop copy(word)
    do i = 1, 5
      middle(i) = shifted(i) + first%tag
      if (word(i:i) == 'c') word(i:i) = 'X'
    end do
  end associate
  print '(8f7.1)', a
  print '(10f6.1)', v, w, points%x, points%y
  print '(a)', word
contains
  real function shifted(k)
    !$acc routine seq
    integer, intent(in) :: k
    shifted = w(k + 1)
  end function shifted
end program dummies
