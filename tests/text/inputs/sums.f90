! Arrays, a derived type, a module and complex numbers, with no call of Fortran's run-time library.
module shapes
  use iso_c_binding
  implicit none
  type :: point
    real(c_double) :: x, y
  end type
  interface
    integer(c_int) function putchar(code) bind(c)
      import :: c_int
      integer(c_int), value :: code
    end function
  end interface
contains
  recursive subroutine show(number)
    integer, value :: number
    integer :: ignored
    if (number >= 10) call show(number / 10)
    ignored = putchar(48 + mod(number, 10))
  end subroutine

  real(c_double) function weigh(points)
    type(point), intent(in) :: points(:)
    integer :: i
    weigh = 0
    do i = lbound(points, 1), ubound(points, 1)
      weigh = weigh + points(i)%x * points(i)%y
    end do
  end function
end module

integer(c_int) function main() bind(c)
  use shapes
  implicit none
  type(point), save :: points(-2:7)
  complex :: z
  integer :: i
  do i = -2, 7
    points(i)%x = i
    points(i)%y = i + 0.5d0
  end do
  call show(int(weigh(points(0:6:2))))
  i = putchar(32)
  z = cmplx(points(3)%x, 4) * cmplx(3, -4)
  call show(int(real(z)))
  i = putchar(10)
  main = 0
end function
