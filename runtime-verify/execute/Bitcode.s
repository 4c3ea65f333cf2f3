/* Embeds what the build has compiled for linking into kernels. */
  .section .rodata
  .irp name, gpuMonitor, gpuScreen, cpuScreen
  .globl \name\()Begin, \name\()End
  .balign 4
\name\()Begin:
  .incbin "\name\().bc"
\name\()End:
  .endr
  .section .note.GNU-stack, "", %progbits
