"""Every write. Each service locks, authorises, writes and logs in one transaction."""
