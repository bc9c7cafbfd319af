// Throws for the pads that funclets.rs builds, with no headers and no start-up code.

extern "C" {
int printf(const char *, ...);
void exit(int);
void catcher(int);
int guarded(void (*)());

// What the C++ library would define. The unwinder compares types by their names.
const void *typeInfoMethods __asm__("??_7type_info@@6B@");
int _fltused;

void note(int number) { printf("%d ", number); }

void raise(int number) {
  if (number > 0)
    throw number;
  if (number < 0)
    throw 0.5;
  note(0);
}

void start() {
  catcher(0);
  catcher(5);
  catcher(-1);
  note(guarded([] {}));
  note(guarded([] { *static_cast<volatile int *>(nullptr) = 1; }) != 0);
  exit(0);
}
}
