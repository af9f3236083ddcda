using System;
using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Threading;

namespace DccSkills.Internal
{
    /// <summary>
    /// Notices that the launcher has gone. It polls, because a domain reload would wait for ever
    /// for a thread that is blocked in a read.
    /// </summary>
    sealed class StdinWatch : IDisposable
    {
        const int IntervalMilliseconds = 50;
        const int StdInputHandle = -10;
        const int ErrorBrokenPipe = 109;
        const short PollIn = 1;

        readonly ManualResetEventSlim disposed = new ManualResetEventSlim();
        readonly Thread thread;
        volatile bool hasClosed;

        /// <summary>After <paramref name="onClose"/>, Unity has a moment to end by itself.</summary>
        public StdinWatch(Action onClose)
        {
            thread = new Thread(() => Watch(onClose)) { Name = "dcc-skills exit", IsBackground = true };
            thread.Start();
        }

        public bool HasClosed => hasClosed;

        public void Dispose()
        {
            disposed.Set();
            thread.Join();
        }

        void Watch(Action onClose)
        {
            while (RuntimeInformation.IsOSPlatform(OSPlatform.Windows) ? IsOpenOnWindows() : IsOpenOnUnix())
            {
                if (disposed.Wait(IntervalMilliseconds))
                    return;
            }
            onClose();
            hasClosed = true;
            if (!disposed.Wait(TimeSpan.FromSeconds(Limits.ExitTime)))
                Process.GetCurrentProcess().Kill();
        }

        static bool IsOpenOnWindows()
        {
            return PeekNamedPipe(GetStdHandle(StdInputHandle), IntPtr.Zero, 0, IntPtr.Zero, IntPtr.Zero, IntPtr.Zero)
                || Marshal.GetLastWin32Error() != ErrorBrokenPipe;
        }

        static bool IsOpenOnUnix()
        {
            var stdin = new PollDescriptor { Descriptor = 0, Events = PollIn, Returned = 0 };
            var buffer = new byte[4096];
            return poll(ref stdin, (UIntPtr)1, 0) <= 0 || (long)read(0, buffer, (UIntPtr)buffer.Length) > 0;
        }

        [StructLayout(LayoutKind.Sequential)]
        struct PollDescriptor
        {
            public int Descriptor;
            public short Events;
            public short Returned;
        }

        [DllImport("libc")]
        static extern int poll(ref PollDescriptor descriptors, UIntPtr count, int timeout);

        [DllImport("libc")]
        static extern IntPtr read(int descriptor, [Out] byte[] buffer, UIntPtr size);

        [DllImport("kernel32")]
        static extern IntPtr GetStdHandle(int which);

        [DllImport("kernel32", SetLastError = true)]
        static extern bool PeekNamedPipe(IntPtr pipe, IntPtr buffer, uint size, IntPtr read, IntPtr available, IntPtr left);
    }
}
