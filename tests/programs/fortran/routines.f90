! The runtime library, `update` of sections with gaps, `declare` in a procedure, `host_data`, `bind`, and printing.
!
! test: devices opencl cuda tornado
module versions
  implicit none
contains
  integer function on_device()
    !$acc routine seq
    on_device = 2
  end function on_device

  integer function anywhere()
    !$acc routine seq bind(on_device)
    anywhere = 1
  end function anywhere

  subroutine fill(a, n)
    integer :: n, i
    real :: a(n)
    !$acc parallel loop deviceptr(a)
    do i = 1, n
      a(i) = i
    end do
  end subroutine fill

  real function with_scratch(n)
    integer :: n, i, status
    real, allocatable :: work(:)
    real :: automatic(n)
    !$acc declare create(work, automatic)
    allocate(work(n), stat=status)
    with_scratch = 0
    !$acc kernels present(work, automatic)
    work = 2
    automatic = work + 1
    !$acc end kernels
    !$acc update self(automatic)
    with_scratch = sum(automatic)
  end function with_scratch

  logical function is_left(n)
    use openacc
    integer :: n
    real :: forgotten(n)
    is_left = acc_is_present(forgotten)
    !$acc enter data create(forgotten(2:))
  end function is_left
end module versions

program routines
  use openacc
  use versions
  use, intrinsic :: iso_c_binding
  implicit none
  type holder
    real, allocatable :: v(:)
    real, pointer :: p(:)
  end type holder
  type(holder) :: h
  real, target :: a(4,3), b(6)
  type(c_ptr) :: memory
  character(len=200) :: name
  integer :: i, which

  a = 0
  call acc_create(a)
  !$acc kernels present(a)
  a = 7
  !$acc end kernels
  !$acc update self(a(2:3,2:3)) async(1)
  call acc_wait(1)
  print '(12f3.0,2l2)', a, acc_is_present(a(:,2)), acc_is_present(b, 4)
  call acc_delete(a, 48_c_size_t)

  !$acc data copyout(b)
  !$acc host_data use_device(b)
  call fill(b, 6)
  !$acc end host_data
  !$acc end data
  memory = acc_malloc(24_c_size_t)
  call acc_memcpy_to_device(memory, b, 24)
  call acc_memcpy_from_device(a, memory, 24)
  call acc_free(memory)
  print '(12f3.0)', a

  ! The bounds reach the device when the component does.
  nullify(h%p)
  !$acc enter data copyin(h, b)
  allocate(h%v(-1:1), source=5.0)
  h%p(3:) => b(2:6:2)
  !$acc enter data copyin(h%v)
  call acc_attach(h%p)
  !$acc parallel loop present(h)
  do i = lbound(h%v, 1), ubound(h%v, 1)
    h%v(i) = h%v(i) * i + h%p(i + 4)
  end do
  !$acc exit data copyout(h%v) detach(h%p)
  !$acc exit data delete(h, b)
  print '(5f5.0)', h%v, with_scratch(10), with_scratch(20)

  !$acc serial copyout(which)
  which = anywhere()
  print *, 'in the region', which, 0.5, which > 1
  !$acc end serial
  call acc_get_property_string(0, acc_get_device_type(), acc_property_name, name)
  print '(2i2,l2)', which, anywhere(), len_trim(name) > 0
  print '(2l2)', is_left(50), is_left(50)
end program routines
