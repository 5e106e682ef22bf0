import{c,n,p,t,u}from"./bits-B-_Uck56.js";import{$ as a,H as h,Mn as g,X as e,_,bn as i,c as d,gn as b,kn as r,m,o,s,un as l,z as v}from"./Switches-BT9BFXAH.js";import{_ as y,f}from"./index-BEYw-6E1.js";var x=g(r(),1),S=l();h(`
  fragment Message on Notification {
    id kind at isRead actorCount orderStatus excerpt reason
    actors { ...Person }
    blog { id title }
    comment { id content }
    order { id }
    voucher { id title }
    shopRequest { id status shop { id name } }
  }
`);var C=h(`
  query Messages($after: String) {
    viewer { id notifications(first: 30, after: $after) { edges { cursor node { ...Message } } pageInfo { ...More } } }
  }
`),w=h(`
  mutation MarkRead($through: String) {
    result: markNotificationsRead(through: $through) { viewer { id unreadNotificationCount } userErrors { ...Refusal } }
  }
`),T={LIKED:`{{who}} liked your blog`,COMMENTED:`{{who}} commented on your blog`,REPLIED:`{{who}} replied to you`,FOLLOWED:`{{who}} followed you`,ORDER_CHANGED:`Your order: {{status}}`,SALE_OPENED:`A sale has opened`,BACK_IN_STOCK:`A deal is back in stock`,CONTENT_REMOVED:`A moderator removed something of yours`,SUSPENDED:`Your account is suspended.`,SHOP_REVIEWED:`{{who}} reviewed your shop`,SHOP_REPLIED:`A shop answered your review`,REQUEST_RESOLVED:`Your request: {{status}}`,EXPORT_READY:`Your data is ready to download`};function E({kind:c,actors:n,actorCount:p,orderStatus:t,shopRequest:a}){let h=n[0]?.nickname??``,g=p>1?b(`{{name}} and {{others}} more`,{name:h,others:p-1}):h,e=t?u[t]:a?.status===`APPROVED`?`Approved`:`Rejected`;return b(T[c],{who:g,status:b(e)})}function D({kind:c,blog:n,order:p,voucher:t},u){return c===`FOLLOWED`?`/people/${u}?tab=fans`:c===`REQUEST_RESOLVED`?`/me/requests`:c===`EXPORT_READY`?`/me/account`:p?`/orders/${p.id}`:n?`/blogs/${n.id}`:t?`/deals/${t.id}`:void 0}function O({message:u,isNew:h}){let{actors:g,comment:e,blog:d,voucher:r,excerpt:m,shopRequest:o,reason:s}=u,l=D(u,_()?.user.id);return S.jsxs(`article`,{className:`card item`,children:[g[0]?S.jsx(n,{person:g[0],size:40}):S.jsx(p,{size:40,"aria-hidden":!0,children:S.jsx(y,{size:20})}),S.jsxs(`div`,{className:`text`,children:[S.jsx(a,{size:`sm`,fw:h?700:400,children:l?S.jsx(i,{to:l,className:`whole`,children:E(u)}):E(u)}),S.jsx(t,{parts:[e?.content??d?.title??r?.title??m??o?.shop?.name]}),s&&S.jsx(a,{size:`sm`,children:b(`Reason: {{reason}}`,{reason:s})}),S.jsx(c,{at:u.at})]}),h&&S.jsx(`span`,{className:`dot`,role:`img`,"aria-label":b(`New`)})]})}function k(){let c=m(C,{}),n=c.data?.viewer?.notifications.edges??[],p=x.useRef(new Set).current;for(let{node:c}of n)c.isRead||p.add(c.id);let t=n[0]&&!n[0].node.isRead?n[0].cursor:void 0;x.useEffect(()=>{t&&v(w,{through:t}).catch(()=>{})},[t]);let u=x.useEffectEvent(()=>c.retry());return x.useEffect(()=>{let c=f.subscribe(c=>c>0&&u());return()=>c.unsubscribe()},[]),S.jsxs(e,{className:`reading`,gap:`sm`,children:[S.jsx(o,{children:b(`Messages`)}),S.jsx(d,{screen:c,children:({viewer:n})=>S.jsx(s,{screen:c,of:n?.notifications,empty:b(`Likes, comments and news of your orders will appear here.`),children:({node:c})=>S.jsx(O,{message:c,isNew:p.has(c.id)},c.id)})})]})}export{k as default};