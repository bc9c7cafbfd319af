; What has no old form is refused by name.
; RUN: --to 3.2,3.3

@g = internal externally_initialized global i8 0
