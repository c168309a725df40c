! Fixed form: COMMON, explicit shapes, labelled loops, continued c$acc.
!
! test: parallel 25 42 44 51 52
      PROGRAM WAVE
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (LD = 66, NX = 60, NY = 40)
      COMMON /FIELDS/ U(LD,NY), V(LD,NY)
      COMMON /PHYS/ C2, DT
      C2 = 0.8D0
      DT = 0.25D0
      DO 20 J = 1, NY
         DO 10 I = 1, NX
            U(I,J) = DBLE(MOD(I*J, 9))
            V(I,J) = 0.0D0
   10    CONTINUE
   20 CONTINUE
c$acc data copyin(V)
c$acc&     copy(U)
      DO 30 ISTEP = 1, 20
         CALL STEP(U, V, LD, NX, NY)
   30 CONTINUE
      E = 0.0D0
c$acc parallel loop collapse(2)
c$acc&     reduction(+:E)
      DO 50 J = 1, NY
         DO 40 I = 1, NX
            E = E + 0.5D0*V(I,J)**2
   40    CONTINUE
   50 CONTINUE
c$acc end data
      WRITE (*,900) E, U(NX/2,NY/2)
  900 FORMAT (F0.3, 1X, F0.4)
      STOP
      END

      SUBROUTINE STEP(U, V, LD, NX, NY)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION U(LD,NY), V(LD,NY)
      COMMON /PHYS/ C2, DT
C     VELOCITY FIRST, THEN DISPLACEMENT
c$acc parallel loop gang present(U, V)
      DO 20 J = 2, NY-1
c$acc loop vector private(CURV)
         DO 10 I = 2, NX-1
            CURV = U(I-1,J) + U(I+1,J) + U(I,J-1) + U(I,J+1)
     &           - 4.0D0*U(I,J)
            V(I,J) = V(I,J) + DT*C2*CURV
   10    CONTINUE
   20 CONTINUE
c$acc kernels present(U, V)
      DO 30 J = 2, NY-1
      DO 30 I = 2, NX-1
         U(I,J) = U(I,J) + DT*V(I,J)
   30 CONTINUE
c$acc end kernels
      RETURN
      END
