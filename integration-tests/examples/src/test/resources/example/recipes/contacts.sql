create table contact (id bigint primary key, email varchar(40), exported boolean, failures int);
insert into contact select x, 'user' || x || '@example.com', false, 0 from system_range(1, 15);
