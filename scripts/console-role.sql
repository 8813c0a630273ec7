-- compose.yaml runs this before each start of the console, as the superuser and over the server's socket.
\set ON_ERROR_STOP on
\getenv password POSTGRES_PASSWORD
BEGIN;

DO $$
DECLARE object text;
BEGIN
  IF to_regrole('pawly_console') IS NOT NULL THEN RETURN; END IF;
  CREATE ROLE pawly_console LOGIN;
  ALTER DATABASE pawly OWNER TO pawly_console;
  -- An earlier console made these as the superuser. REASSIGN OWNED refuses a server's first role.
  FOR object IN
    SELECT format('TABLE %s', oid::regclass) FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
    UNION ALL SELECT 'TYPE role' WHERE to_regtype('public.role') IS NOT NULL
    UNION ALL SELECT 'FUNCTION refuse_ledger_change' WHERE to_regproc('refuse_ledger_change') IS NOT NULL
  LOOP
    EXECUTE format('ALTER %s OWNER TO pawly_console', object);
  END LOOP;
END $$;

ALTER ROLE pawly_console PASSWORD :'password';
-- The console knows that password, so it must not open the superuser's account too.
ALTER ROLE pawly PASSWORD NULL;
COMMIT;
