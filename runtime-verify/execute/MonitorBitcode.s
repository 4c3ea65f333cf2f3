/* Embeds the monitor as the build has compiled it for the GPU. */
  .section .rodata
  .globl monitorBitcodeBegin, monitorBitcodeEnd
  .balign 4
monitorBitcodeBegin:
  .incbin "monitor.bc"
monitorBitcodeEnd:
  .section .note.GNU-stack, "", %progbits
