MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  /* The stack lies lowest, so that an overflow faults and cannot eat into a filter. */
  STACK : ORIGIN = 0x20000000, LENGTH = 8K
  RAM : ORIGIN = 0x20000000 + 8K, LENGTH = 4M - 8K
}

_stack_start = ORIGIN(STACK) + LENGTH(STACK);
_stack_end = ORIGIN(STACK);
