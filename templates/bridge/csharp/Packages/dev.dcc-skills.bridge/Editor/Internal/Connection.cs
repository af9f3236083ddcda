using System;
using System.Collections.Generic;
using System.Net.Sockets;
using System.Threading;

namespace DccSkills.Internal
{
    /// <summary>One client's socket. Any thread may send; only the network thread reads or closes.</summary>
    sealed class Connection
    {
        const int Chunk = 256 << 10;

        public readonly Socket Socket;

        readonly object gate = new object();
        readonly Queue<byte[]> unsent = new Queue<byte[]>();
        readonly byte[] header = new byte[Frames.Header];
        byte[] body;
        int received;
        int sentOfFirst;
        long unsentBytes;
        double expires = Clock.Steady + Limits.GreetingTime;
        volatile bool isOpen = true;

        public Connection(Socket socket)
        {
            Socket = socket;
            socket.Blocking = false;
            socket.NoDelay = true;
        }

        public bool IsOpen => isOpen;

        public bool HasGreeted { get; private set; }

        /// <summary>Whether it has been silent, or no longer open, for too long.</summary>
        public bool HasExpired
        {
            get { lock (gate) return expires <= Clock.Steady; }
        }

        public bool HasUnsent
        {
            get { lock (gate) return unsentBytes > 0; }
        }

        public void Admit()
        {
            HasGreeted = true;
            lock (gate)
                expires = double.PositiveInfinity;
        }

        public void Send(Table message) => Send(Frames.Encode(message));

        /// <summary>Write what the socket takes now, and leave the rest to the network thread.</summary>
        public void Send(byte[] frame)
        {
            lock (gate)
            {
                if (unsentBytes > Limits.Unsent)
                    Abandon();
                if (!isOpen)
                    return;
                unsent.Enqueue(frame);
                unsentBytes += frame.Length;
                Write();
            }
        }

        public void Write()
        {
            lock (gate)
            {
                while (unsent.Count > 0)
                {
                    var frame = unsent.Peek();
                    var size = Math.Min(Chunk, frame.Length - sentOfFirst);
                    var count = Socket.Send(frame, sentOfFirst, size, SocketFlags.None, out var status);
                    sentOfFirst += Math.Max(count, 0);
                    unsentBytes -= Math.Max(count, 0);
                    if (sentOfFirst == frame.Length)
                    {
                        unsent.Dequeue();
                        sentOfFirst = 0;
                    }
                    if (status == SocketError.WouldBlock)
                        return;
                    if (status != SocketError.Success)
                        Abandon();
                }
            }
        }

        /// <summary>Wait until all is written. A client that does not read is abandoned.</summary>
        public void Flush()
        {
            lock (gate)
            {
                var lastProgress = Clock.Steady;
                while (unsentBytes > 0)
                {
                    var before = unsentBytes;
                    Monitor.Wait(gate, 1);
                    Write();
                    if (unsentBytes < before)
                        lastProgress = Clock.Steady;
                    else if (Clock.Steady - lastProgress > Limits.FlushTime)
                        Abandon();
                }
            }
        }

        /// <summary>The next message, or null if it has not all come.</summary>
        public Table Receive()
        {
            if (!isOpen)
            {
                Read(new byte[Chunk], 0);
                return null;
            }
            if (body == null)
            {
                if (!Fill(header))
                    return null;
                body = new byte[Frames.Size(header, HasGreeted ? Limits.Frame : Limits.GreetingFrame)];
            }
            if (!Fill(body))
                return null;
            var whole = body;
            body = null;
            return Frames.Decode(whole);
        }

        /// <summary>Say why, and end.</summary>
        public void Refuse(OperationException error)
        {
            Send(new Table { ["error"] = Frames.Error(error) });
            lock (gate)
            {
                if (!isOpen)
                    return;
                // Closing over unread input would reset the connection, and could lose the reason.
                isOpen = false;
                expires = Clock.Steady + Limits.LingerTime;
                if (unsentBytes == 0)
                    EndOutput();
            }
        }

        public void Abandon()
        {
            lock (gate)
            {
                isOpen = false;
                expires = 0;
                unsent.Clear();
                unsentBytes = 0;
            }
        }

        public void Close()
        {
            Abandon();
            // On Windows, a child of the editor may hold a copy of the socket.
            EndOutput();
            Socket.Close();
        }

        bool Fill(byte[] buffer)
        {
            while (received < buffer.Length)
            {
                var count = Read(buffer, received);
                if (count == 0)
                    return false;
                received += count;
            }
            received = 0;
            return true;
        }

        int Read(byte[] buffer, int offset)
        {
            var count = Socket.Receive(buffer, offset, buffer.Length - offset, SocketFlags.None, out var status);
            if (count <= 0 && status != SocketError.WouldBlock)
                Abandon();
            return Math.Max(count, 0);
        }

        void EndOutput()
        {
            try
            {
                Socket.Shutdown(SocketShutdown.Send);
            }
            catch (SocketException)
            {
                // The client has gone already.
            }
        }
    }
}
