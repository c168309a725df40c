CFLAGS = -fast -acc -Minfo=accel -Wall -fPIC -MMD -MP

heat: main.o native.o libparts.a libcool.so
	$(CC) $(CFLAGS) -o $@ main.o native.o -L. -lparts -lcool -lm -Wl,-rpath,'$$ORIGIN' -rdynamic

libparts.a: total.o spare.o
	ar rcs $@ $^

libcool.so: cool.o
	$(CC) -shared -o $@ $^

native.o: native.c
	$(NATIVE) -c -o $@ $<

caller: caller.c libcool.so
	$(NATIVE) -o $@ $< -L. -lcool -Wl,-rpath,'$$ORIGIN'

-include *.d
