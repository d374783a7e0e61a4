// The parts of an nRF52840 that Renode lacks, as far as embassy-nrf uses them, and a debug probe.

using System;
using System.IO;
using System.Linq;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.Wireless;

namespace Antmicro.Renode.Peripherals.Sievelet
{
    // The radio in IEEE 802.15.4 mode. Frames take no time, and so never collide.
    public class Radio : IRadio, IDoubleWordPeripheral, IKnownSize
    {
        const long RxEnable = 0x004, Start = 0x008, Stop = 0x00C, Disable = 0x010, CcaStart = 0x02C;
        const long CcaBusy = 0x148, PhyEnd = 0x16C, Shorts = 0x200, IntSet = 0x304, IntClear = 0x308;
        const long CrcStatus = 0x400, PacketPointer = 0x504, Frequency = 0x508, State = 0x550;
        const uint Disabled = 0, RxIdle = 2, Rx = 3, ReadyStartsCca = 1 << 11;
        const int CrcBytes = 2, LongestFrame = 127, BusyOnceIn = 7;

        readonly IMachine machine;
        readonly uint[] registers = new uint[0x400];
        int assessments;

        public Radio(IMachine machine) { this.machine = machine; }

        public event Action<IRadio, byte[]> FrameSent;
        public GPIO IRQ { get; } = new GPIO();
        public long Size => 0x1000;
        public int Channel { get => (int)this[Frequency]; set { } }
        // The file that gets a line for each frame sent or received.
        public string Trace { get; set; }

        uint this[long offset] { get => registers[offset / 4]; set => registers[offset / 4] = value; }

        public void Reset()
        {
            Array.Clear(registers, 0, registers.Length);
            UpdateInterrupt();
        }

        public uint ReadDoubleWord(long offset) => this[offset];

        public void WriteDoubleWord(long offset, uint value)
        {
            if (offset == CcaStart || (offset == RxEnable && (this[Shorts] & ReadyStartsCca) != 0)) Send();
            else if (offset == RxEnable || offset == Start) this[State] = Rx;
            else if (offset == Stop && this[State] == Rx) this[State] = RxIdle;
            else if (offset == Disable) this[State] = Disabled;
            else if (offset == IntSet) this[IntSet] |= value;
            else if (offset == IntClear) this[IntSet] &= ~value;
            else this[offset] = value;
            UpdateInterrupt();
        }

        public void ReceiveFrame(byte[] frame, IRadio sender) => Receive(frame, (byte)(frame.Length + CrcBytes), true);

        // Plays a frame from a stranger, whose length byte may lie.
        public void Inject(string hex, byte length, bool isIntact) => Receive(Convert.FromHexString(hex), length, isIntact);

        void Receive(byte[] frame, byte length, bool isIntact)
        {
            if (this[State] != Rx) return;
            machine.SystemBus.WriteBytes(new[] { length }.Concat(frame.Take(LongestFrame)).ToArray(), this[PacketPointer]);
            Note(isIntact && length == frame.Length + CrcBytes ? "received" : "garbled", frame);
            this[CrcStatus] = isIntact ? 1u : 0u;
            this[State] = RxIdle;
            this[PhyEnd] = 1;
            UpdateInterrupt();
        }

        void Send()
        {
            this[State] = Disabled;
            if (++assessments % BusyOnceIn == 0)
            {
                this[CcaBusy] = 1;
                return;
            }
            int length = machine.SystemBus.ReadByte(this[PacketPointer]) - CrcBytes;
            byte[] frame = machine.SystemBus.ReadBytes(this[PacketPointer] + 1, length);
            Note("sent", frame);
            FrameSent?.Invoke(this, frame);
            this[PhyEnd] = 1;
        }

        void Note(string what, byte[] frame) => File.AppendAllText(Trace, $"{what} {Convert.ToHexString(frame)}\n");

        // An event's bit in the mask follows from its address.
        bool Interrupts(long at) => this[at] != 0 && (this[IntSet] >> (int)(at - 0x100) / 4 & 1) != 0;

        void UpdateInterrupt() => IRQ.Set(Interrupts(PhyEnd) || Interrupts(CcaBusy));
    }

    // It is always ready, and erases at once. Writes go straight to the memory.
    public class FlashController : IDoubleWordPeripheral, IKnownSize
    {
        const long ErasePage = 0x508;
        const int PageBytes = 4096;

        readonly IMachine machine;

        public FlashController(IMachine machine) { this.machine = machine; }

        public long Size => 0x1000;

        public void Reset() { }

        public uint ReadDoubleWord(long offset) => 1;

        public void WriteDoubleWord(long offset, uint value)
        {
            if (offset == ErasePage) machine.SystemBus.WriteBytes(Enumerable.Repeat((byte)0xFF, PageBytes).ToArray(), value);
        }
    }

    // Empties the firmware's RTT buffer into a file, as probe-rs would. The firmware never addresses it.
    public class Probe : IDoubleWordPeripheral, IKnownSize
    {
        // The fields of the first channel in the control block.
        const ulong Buffer = 28, BufferBytes = 32, WrittenTo = 36, ReadTo = 40;

        readonly IMachine machine;
        // Kept here, because a reset makes Renode forget the image's symbols.
        ulong block;

        public Probe(IMachine machine) { this.machine = machine; }

        public long Size => 4;

        public void Reset() { }

        public uint ReadDoubleWord(long offset) => 0;

        public void WriteDoubleWord(long offset, uint value) { }

        public void Drain(string path)
        {
            IBusController bus = machine.SystemBus;
            if (block == 0) block = bus.GetSymbolAddress("_SEGGER_RTT");
            uint buffer = bus.ReadDoubleWord(block + Buffer), size = bus.ReadDoubleWord(block + BufferBytes);
            uint end = bus.ReadDoubleWord(block + WrittenTo);
            using (var file = new FileStream(path, FileMode.Append))
                for (uint at = bus.ReadDoubleWord(block + ReadTo); at != end && end < size; at = (at + 1) % size)
                    file.WriteByte(bus.ReadByte(buffer + at));
            bus.WriteDoubleWord(block + ReadTo, end);
        }
    }
}
