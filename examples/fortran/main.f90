program main
  use, intrinsic :: iso_c_binding
  implicit none

  ! [interface]
  interface
    integer(c_int) function laplacian_of(u, out, m, n) bind(c)
      import
      integer(c_int), value :: m, n
      real(c_double), intent(in) :: u(0:m + 1, 0:n + 1)
      real(c_double), intent(out) :: out(m, n)
    end function
  end interface
  ! [/interface]

  integer, parameter :: m = 37, n = 12
  real(c_double) :: u(0:m + 1, 0:n + 1), out(m, n), expected(m, n)
  integer :: i, j

  do concurrent (i = 0:m + 1, j = 0:n + 1)
    u(i, j) = i**3 + 2 * j**2
  end do
  expected = u(0:m - 1, 1:n) + u(2:m + 1, 1:n) + u(1:m, 0:n - 1) + u(1:m, 2:n + 1) - 4 * u(1:m, 1:n)

  if (laplacian_of(u, out, m, n) /= 0) error stop "the call failed"
  if (maxval(abs(out - expected)) > 0) error stop "the results differ"
  if (laplacian_of(u, out, -1, n) == 0) error stop "a negative size was not refused"
  print *, "out(1:3, 1) =", out(1:3, 1)
end program
