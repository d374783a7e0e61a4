MEMORY
{
  /* The last 32K hold saved windows. The allow-list takes 208K, and checks at boot that its
     program leaves them free: see src/flash.rs. */
  FLASH : ORIGIN = 0x00000000, LENGTH = 96K
  /* The stack lies lowest, so that an overflow faults and cannot eat into a filter. */
  STACK : ORIGIN = 0x20000000, LENGTH = 2560
  RAM : ORIGIN = 0x20000000 + 2560, LENGTH = 16K - 2560
}

_stack_start = ORIGIN(STACK) + LENGTH(STACK);
_stack_end = ORIGIN(STACK);
